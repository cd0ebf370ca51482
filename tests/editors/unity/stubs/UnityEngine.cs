// Declarations of the parts of UnityEngine that the package uses. Nothing here runs.
// A member that belongs to a built-in module is behind that module's symbol, which package.json has to ask for.
#pragma warning disable 626, 660, 661, 824
using System;
using System.Collections;

namespace UnityEngine
{
    public struct Vector2 { public float x, y; public extern Vector2(float x, float y); public static extern Vector2 zero { get; } }
    public struct Vector3
    {
        public float x, y, z;
        public extern Vector3(float x, float y, float z);
        public static extern Vector3 zero { get; }
        public static extern Vector3 one { get; }
        public extern float magnitude { get; }
        public static extern Vector3 operator +(Vector3 a, Vector3 b);
        public static extern Vector3 operator -(Vector3 a, Vector3 b);
        public static extern Vector3 operator *(Vector3 a, float d);
    }
    public struct Vector4 { public extern Vector4(float x, float y, float z, float w); }
    public struct Quaternion
    {
        public extern Quaternion(float x, float y, float z, float w);
        public static extern Quaternion Euler(Vector3 euler);
        public static extern Quaternion operator *(Quaternion lhs, Quaternion rhs);
        public static extern Vector3 operator *(Quaternion rotation, Vector3 point);
    }
    public struct Matrix4x4
    {
        public extern Matrix4x4 inverse { get; }
        public extern Vector3 MultiplyPoint3x4(Vector3 point);
        public static extern Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s);
        public static extern Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs);
    }
    public struct Color { public extern Color(float r, float g, float b, float a); public static extern Color yellow { get; } }
    public struct Color32 { public byte r, g, b, a; }
    public struct Bounds { public extern Bounds(Vector3 center, Vector3 size); }
    public struct Rect
    {
        public extern Rect(float x, float y, float width, float height);
        public float x { get; set; }
        public float y { get; set; }
        public float width { get; set; }
        public float height { get; set; }
    }
    public struct Mathf { public static extern float Max(float a, float b); }
    public class Random { }

    public class Object
    {
        public string name { get; set; }
        public static extern void DestroyImmediate(Object obj);
        public static extern bool operator ==(Object x, Object y);
        public static extern bool operator !=(Object x, Object y);
    }
    public class ScriptableObject : Object { }
    public sealed class GameObject : Object
    {
        public extern GameObject(string name);
        public int layer { get; set; }
        public string tag { get; set; }
        public extern Transform transform { get; }
        public extern T GetComponent<T>();
        public extern T AddComponent<T>() where T : Component;
        public extern bool TryGetComponent<T>(out T component);
    }
    public class Component : Object
    {
        public extern GameObject gameObject { get; }
        public extern Transform transform { get; }
        public extern bool TryGetComponent<T>(out T component);
        public extern T GetComponentInParent<T>();
        public extern T[] GetComponentsInParent<T>(bool includeInactive);
    }
    public class Behaviour : Component { }
    public class MonoBehaviour : Behaviour { }
    public class Transform : Component, IEnumerable
    {
        public Vector3 position { get; set; }
        public Vector3 localPosition { get; set; }
        public Vector3 localScale { get; set; }
        public extern Vector3 lossyScale { get; }
        public Quaternion rotation { get; set; }
        public Quaternion localRotation { get; set; }
        public extern Matrix4x4 localToWorldMatrix { get; }
        public extern void SetParent(Transform parent, bool worldPositionStays);
        public extern Transform Find(string n);
        public extern Vector3 TransformPoint(Vector3 position);
        public extern Vector3 TransformVector(Vector3 vector);
        public extern IEnumerator GetEnumerator();
    }

    public sealed class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat { get; set; }
        public int subMeshCount { get; set; }
        public extern void SetVertices(Vector3[] inVertices);
        public extern void SetNormals(Vector3[] inNormals);
        public extern void SetTangents(Vector4[] inTangents);
        public extern void SetUVs(int channel, Vector2[] uvs);
        public extern void SetTriangles(int[] triangles, int submesh);
        public extern void RecalculateNormals();
        public extern void RecalculateBounds();
    }
    public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }
    public class Renderer : Component
    {
        public Material[] sharedMaterials { get; set; }
        public Rendering.ShadowCastingMode shadowCastingMode { get; set; }
    }
    public class MeshRenderer : Renderer { }
    public struct LOD { public extern LOD(float screenRelativeTransitionHeight, Renderer[] renderers); }
    public class LODGroup : Component { public extern void SetLODs(LOD[] lods); public extern void RecalculateBounds(); }
    public enum LightType { Point }
    public sealed class Light : Behaviour
    {
        public LightType type { get; set; }
        public Color color { get; set; }
        public float intensity { get; set; }
        public float range { get; set; }
    }

    public sealed class Shader : Object { public static extern Shader Find(string name); }
#if UNITY_6000_7_OR_NEWER
    public enum MaterialGlobalIlluminationFlags { BakedEmission, EmissiveIsBlack, RealtimeDirectEmission }
#else
    public enum MaterialGlobalIlluminationFlags { BakedEmissive, EmissiveIsBlack }
#endif
    public class Material : Object
    {
        public extern Material(Shader shader);
        public int renderQueue { get; set; }
        public bool enableInstancing { get; set; }
        public MaterialGlobalIlluminationFlags globalIlluminationFlags { get; set; }
        public extern void SetOverrideTag(string tag, string val);
        public extern void SetFloat(string name, float value);
        public extern void SetColor(string name, Color value);
        public extern void SetTexture(string name, Texture value);
        public extern void EnableKeyword(string keyword);
        public extern void SetShaderPassEnabled(string passName, bool enabled);
    }
    public enum TextureWrapMode { Repeat, Clamp, Mirror }
    public enum FilterMode { Point, Bilinear }
    public class Texture : Object { public int width { get; set; } public int height { get; set; } }
    public sealed class Texture2D : Texture { public extern Texture2D(int width, int height); public extern Color32[] GetPixels32(); }

    public class Application { public static extern string dataPath { get; } }
    public enum LogType { Error, Warning, Log }
    public enum LogOption { NoStacktrace }
    public class Debug
    {
        public static extern void Log(object message);
        public static extern void LogWarning(object message);
        public static extern void LogWarning(object message, Object context);
        public static extern void LogException(Exception exception, Object context);
        public static extern void LogFormat(LogType logType, LogOption logOptions, Object context, string format, params object[] args);
    }
    public sealed class Gizmos { public static Matrix4x4 matrix { get; set; } public static extern void DrawWireCube(Vector3 center, Vector3 size); }

    public sealed class SerializeField : Attribute { }
    public sealed class DisallowMultipleComponent : Attribute { }
    public class SelectionBaseAttribute : Attribute { }
    public sealed class AddComponentMenu : Attribute { public extern AddComponentMenu(string menuName); }
    public abstract class PropertyAttribute : Attribute { }
    public class TooltipAttribute : PropertyAttribute { public extern TooltipAttribute(string tooltip); }
    public sealed class MinAttribute : PropertyAttribute { public extern MinAttribute(float min); }

#if MODULE_PHYSICS
    public class Collider : Component { }
    public class MeshCollider : Collider { public Mesh sharedMesh { get; set; } public bool convex { get; set; } }
    public class BoxCollider : Collider { public Vector3 center { get; set; } public Vector3 size { get; set; } }
    public class Rigidbody : Component { public float mass { get; set; } public bool isKinematic { get; set; } }
    public class Joint : Component
    {
        public Rigidbody connectedBody { get; set; }
        public Vector3 anchor { get; set; }
        public Vector3 axis { get; set; }
        public Vector3 connectedAnchor { get; set; }
        public bool autoConfigureConnectedAnchor { get; set; }
    }
    public struct JointLimits { public float min { get; set; } public float max { get; set; } }
    public class HingeJoint : Joint { public JointLimits limits { get; set; } public bool useLimits { get; set; } }
    public struct SoftJointLimit { public float limit { get; set; } }
    public enum ConfigurableJointMotion { Locked, Limited }
    public class ConfigurableJoint : Joint
    {
        public Vector3 secondaryAxis { get; set; }
        public ConfigurableJointMotion xMotion { get; set; }
        public ConfigurableJointMotion yMotion { get; set; }
        public ConfigurableJointMotion zMotion { get; set; }
        public ConfigurableJointMotion angularXMotion { get; set; }
        public ConfigurableJointMotion angularYMotion { get; set; }
        public ConfigurableJointMotion angularZMotion { get; set; }
        public SoftJointLimit linearLimit { get; set; }
    }
#endif

#if MODULE_IMAGECONVERSION
    public static class ImageConversion
    {
        public static extern bool LoadImage(this Texture2D tex, byte[] data);
        public static extern byte[] EncodeArrayToPNG(Array array, Experimental.Rendering.GraphicsFormat format, uint width, uint height, uint rowBytes);
    }
#endif

#if MODULE_IMGUI
    public enum EventType { Repaint }
    public sealed class Event { public static Event current { get; set; } public EventType type { get; set; } }
    public class GUIContent { public extern GUIContent(string text); }
    public sealed class GUIStyle { }
    public sealed class GUILayoutOption { }
    public class GUIUtility { public static int keyboardControl { get; set; } }
    public class GUI
    {
        public abstract class Scope : IDisposable { public extern void Dispose(); }
        public static extern bool Button(Rect position, string text);
        public static extern bool Button(Rect position, string text, GUIStyle style);
    }
    public class GUILayout
    {
        public static extern bool Button(string text, params GUILayoutOption[] options);
        public static extern void Label(string text, params GUILayoutOption[] options);
        public static extern void FlexibleSpace();
        public static extern GUILayoutOption Width(float width);
        public static extern GUILayoutOption Height(float height);
        public static extern GUILayoutOption ExpandWidth(bool expand);
    }
    public class GUILayoutUtility
    {
        public static extern Rect GetRect(float width, float height, params GUILayoutOption[] options);
        public static extern Rect GetLastRect();
    }
#endif
}

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
    public enum ShadowCastingMode { Off }
    public abstract class RenderPipelineAsset : ScriptableObject { }
    public sealed class GraphicsSettings : Object { public static extern RenderPipelineAsset currentRenderPipeline { get; } }
}

namespace UnityEngine.Experimental.Rendering
{
    public enum GraphicsFormat { R8G8B8A8_UNorm }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene { public extern bool isLoaded { get; } public extern GameObject[] GetRootGameObjects(); }
    public class SceneManager { public static extern int sceneCount { get; } public static extern Scene GetSceneAt(int index); }
}
